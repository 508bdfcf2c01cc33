"""Runs the publisher's tokenizer and onnxruntime, which the Go code is held to.

Needs: pip install numpy onnxruntime tokenizers==0.22.1, and a FOLDER with tokenizer.json, onnx/model.onnx and
onnx/model_quantized.onnx from Xenova/all-MiniLM-L6-v2.

  reference.py FOLDER            prints reference.json anew, for the texts that it has
  reference.py FOLDER CORES TEXT prints the tokens a second of the 8-bit model, with a copy of TEXT on each core
"""
import concurrent.futures
import json
import pathlib
import sys
import time

import numpy
import onnxruntime
import tokenizers


def session(path: pathlib.Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


def embed(model: onnxruntime.InferenceSession, tokens: list[int]) -> numpy.ndarray:
    ids = numpy.array([tokens], dtype=numpy.int64)
    mean = model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][0].mean(0)
    return mean / numpy.linalg.norm(mean)


def print_reference(folder: pathlib.Path, tokenizer: tokenizers.Tokenizer) -> None:
    model, rows = session(folder / "onnx/model.onnx"), []
    for row in json.loads(pathlib.Path(__file__).with_name("reference.json").read_text()):
        tokens = tokenizer.encode(row["text"]).ids
        new = {"text": row["text"], "tokens": tokens[1:-1]}
        if "vector" in row:
            new["vector"] = [round(float(x), 4) for x in embed(model, tokens)]
        rows.append(json.dumps(new, separators=(",", ":")))
    print("[\n" + ",\n".join(rows) + "\n]")


def print_speed(folder: pathlib.Path, tokens: list[int], cores: int) -> None:
    model, count = session(folder / "onnx/model_quantized.onnx"), 100 * cores
    embed(model, tokens)
    with concurrent.futures.ThreadPoolExecutor(cores) as pool:
        began = time.perf_counter()
        list(pool.map(lambda _: embed(model, tokens), range(count)))
        print(count * len(tokens) / (time.perf_counter() - began))


def main() -> None:
    folder = pathlib.Path(sys.argv[1])
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    if len(sys.argv) == 2:
        print_reference(folder, tokenizer)
    else:
        print_speed(folder, tokenizer.encode(sys.argv[3]).ids, int(sys.argv[2]))


if __name__ == "__main__":
    main()
