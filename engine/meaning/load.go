package meaning

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"forage/engine/meaning/internal/matrix"
	"forage/engine/meaning/internal/wordpiece"
)

// load reads the publisher's files, and keeps their weights in 8 bits: a quarter of the size.
func load(dir string) (*Model, error) {
	// The check runs beside the loading, which is safe whatever the files hold.
	var checks errgroup.Group
	for _, file := range Files {
		checks.Go(func() error { return file.checkIn(dir) })
	}
	m := new(Model)
	readErr := m.readFiles(dir)
	if err := checks.Wait(); err != nil {
		return nil, err
	}
	if readErr != nil {
		return nil, unreadable(readErr)
	}
	return m, nil
}

func (f File) checkIn(dir string) error {
	file, err := os.Open(filepath.Join(dir, f.Name))
	if err != nil {
		return unreadable(err)
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, file); err != nil {
		return unreadable(err)
	}
	if sum.Sum32() != f.crc {
		return fmt.Errorf("The model's %s is damaged: its checksum is wrong.", f.Name)
	}
	return nil
}

func (m *Model) readFiles(dir string) error {
	file, err := os.Open(filepath.Join(dir, weightsFile.Name))
	if err != nil {
		return err
	}
	defer file.Close()
	t, err := openTensors(file)
	if err != nil {
		return err
	}
	t.jobs.Go(func() error {
		lines, err := os.ReadFile(filepath.Join(dir, vocabularyFile.Name))
		m.vocabulary = wordpiece.Parse(string(lines))
		return err
	})
	t.eachRow("embeddings.word_embeddings.weight", len(m.words), func(i int, row *Vector) { m.words[i].Set(row) })
	t.copyRows("embeddings.position_embeddings.weight", m.positions[:])
	t.eachRow("embeddings.token_type_embeddings.weight", 1, func(_ int, row *Vector) { m.firstSegment = *row })
	t.norm("embeddings.LayerNorm", &m.norm)
	for i := range m.layers {
		l, name := &m.layers[i], fmt.Sprintf("encoder.layer.%d.", i)
		t.linear(name+"attention.self.query", l.query[:], 1)
		t.linear(name+"attention.self.key", l.key[:], 1)
		t.linear(name+"attention.self.value", l.value[:], 1)
		t.linear(name+"attention.output.dense", l.mix[:], 1)
		t.norm(name+"attention.output.LayerNorm", &l.attentionNorm)
		t.linear(name+"intermediate.dense", l.widen[:], 1)
		t.linear(name+"output.dense", l.narrow[:], len(l.narrow))
		t.norm(name+"output.LayerNorm", &l.outputNorm)
	}
	return t.jobs.Wait()
}

// tensors is a safetensors file: the length of a JSON header, the header, and the numbers.
// Its tensors are read in the background, a few rows at a time.
type tensors struct {
	data   io.ReaderAt
	header map[string]struct {
		Offsets [2]int64 `json:"data_offsets"`
	}
	jobs errgroup.Group
}

const rowBytes = 4 * Width

func openTensors(file *os.File) (*tensors, error) {
	var headerSize int64
	if err := binary.Read(file, binary.LittleEndian, &headerSize); err != nil {
		return nil, err
	}
	t := &tensors{data: io.NewSectionReader(file, 8+headerSize, weightsFile.Size)}
	t.jobs.SetLimit(runtime.GOMAXPROCS(0))
	return t, json.NewDecoder(file).Decode(&t.header)
}

func (t *tensors) readRows(name string, count int, use func(i int, row *Vector)) error {
	size := count * rowBytes
	in := bufio.NewReaderSize(io.NewSectionReader(t.data, t.header[name].Offsets[0], int64(size)), min(size, 32*rowBytes))
	var raw [rowBytes]byte
	var row Vector
	for i := range count {
		if _, err := io.ReadFull(in, raw[:]); err != nil {
			return err
		}
		for j := range row {
			row[j] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*j:]))
		}
		use(i, &row)
	}
	return nil
}

func (t *tensors) eachRow(name string, count int, use func(i int, row *Vector)) {
	t.jobs.Go(func() error { return t.readRows(name, count, use) })
}

func (t *tensors) copyRows(name string, rows []Vector) {
	t.eachRow(name, len(rows), func(i int, row *Vector) { rows[i] = *row })
}

func (t *tensors) norm(name string, n *matrix.Norm) {
	t.eachRow(name+".weight", 1, func(_ int, row *Vector) { n.Gain = *row })
	t.eachRow(name+".bias", 1, func(_ int, row *Vector) { n.Bias = *row })
}

// linear cuts a matrix into squares, so many across. Those side by side take different inputs and are added up,
// so only the first has the bias.
func (t *tensors) linear(name string, squares []matrix.Linear, across int) {
	t.jobs.Go(func() error {
		biases := make([]Vector, len(squares)/across)
		if err := t.readRows(name+".bias", len(biases), func(i int, row *Vector) { biases[i] = *row }); err != nil {
			return err
		}
		return t.readRows(name+".weight", len(squares)*Width, func(i int, row *Vector) {
			output, part := i/across, i%across
			var bias float32
			if part == 0 {
				bias = biases[output/Width][output%Width]
			}
			squares[output/Width+part].SetOutput(output%Width, row, bias)
		})
	})
}
