package syntax

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"slices"
)

// decrypter reads the strings and streams of an encrypted file (ISO 32000, 7.6).
type decrypter struct {
	key []byte
	// strings and streams name a method: V2 (RC4), AESV2, AESV3, or another word for none.
	strings, streams string
}

func (f *File) unlock(password string) error {
	encrypt := f.Trailer().Key("Encrypt")
	if !encrypt.IsDict() {
		return nil
	}
	if encrypt.Key("Filter").String() != "Standard" {
		return ErrProtected
	}
	d := &decrypter{strings: "V2", streams: "V2"}
	if encrypt.Key("V").Int() >= 4 {
		method := func(key string) string { return encrypt.Key("CF").Key(encrypt.Key(key).String()).Key("CFM").String() }
		d.strings, d.streams = method("StrF"), method("StmF")
	}
	d.key = fileKey(encrypt, f.Trailer().Key("ID").Index(0).String(), password)
	// A file that encrypts only its attachments has a password that its pages do not need.
	if d.key == nil && d.strings+d.streams != "" {
		return ErrEncrypted
	}
	f.cipher = d
	f.objects.Clear()
	return nil
}

func (d *decrypter) decrypt(method string, data []byte, number, generation int) []byte {
	objectKey := func(salt string) []byte {
		sum := md5.Sum(slices.Concat(d.key,
			[]byte{byte(number), byte(number >> 8), byte(number >> 16), byte(generation), byte(generation >> 8)}, []byte(salt)))
		return sum[:min(len(d.key)+5, md5.Size)]
	}
	key := d.key
	switch method {
	case "V2":
		return rc4Crypt(objectKey(""), data)
	case "AESV2":
		key = objectKey("sAlT")
	case "AESV3":
	default:
		return data
	}
	if len(data) < 2*aes.BlockSize {
		return nil
	}
	data = aesDecrypt(key, data[:aes.BlockSize], data[aes.BlockSize:len(data)&^(aes.BlockSize-1)])
	if len(data) > 0 && data[len(data)-1] <= aes.BlockSize {
		data = data[:len(data)-int(data[len(data)-1])]
	}
	return data
}

func rc4Crypt(key, data []byte) []byte {
	stream, _ := rc4.NewCipher(key)
	out := make([]byte, len(data))
	stream.XORKeyStream(out, data)
	return out
}

func aesDecrypt(key, iv, data []byte) []byte {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil
	}
	out := make([]byte, len(data))
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(out, data)
	return out
}
