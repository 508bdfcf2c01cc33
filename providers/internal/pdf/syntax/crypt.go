package syntax

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"slices"
)

// decrypter opens files whose user password is empty: those that any viewer shows without asking.
type decrypter struct {
	key []byte
	// strings and streams name a method: V2 (RC4), AESV2, AESV3, or another word for none.
	strings, streams string
}

// emptyPassword is the padding that the standard security handler gives to a password.
const emptyPassword = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
	"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

func (f *File) unlock() error {
	encrypt := f.Trailer().Key("Encrypt")
	if !encrypt.IsDict() {
		return nil
	}
	d := &decrypter{strings: "V2", streams: "V2"}
	if encrypt.Key("V").Int() >= 4 {
		method := func(key string) string { return encrypt.Key("CF").Key(encrypt.Key(key).String()).Key("CFM").String() }
		d.strings, d.streams = method("StrF"), method("StmF")
	}
	if encrypt.Key("R").Int() >= 5 {
		d.key = aes256Key(encrypt)
	} else {
		d.key = md5Key(encrypt, f.Trailer().Key("ID").Index(0).String())
	}
	if d.key == nil || encrypt.Key("Filter").String() != "Standard" {
		return ErrEncrypted
	}
	f.cipher = d
	f.objects.Clear()
	return nil
}

// md5Key is the file's key in revisions 2 to 4 (algorithms 2 and 6), or nil if a password is needed.
func md5Key(encrypt Value, id string) []byte {
	revision, size := encrypt.Key("R").Int(), min(max(encrypt.Key("Length").Int()/8, 5), md5.Size)
	owner, user := encrypt.Key("O").String(), []byte(encrypt.Key("U").String())
	seed := binary.LittleEndian.AppendUint32([]byte(emptyPassword+owner[:min(len(owner), 32)]),
		uint32(int64(encrypt.Key("P").Float())))
	seed = append(seed, id...)
	if revision >= 4 {
		size = md5.Size
		if encrypt.Key("EncryptMetadata").object == false {
			seed = append(seed, 0xff, 0xff, 0xff, 0xff)
		}
	}
	sum := md5.Sum(seed)
	key, check := sum[:5], rc4Crypt(sum[:5], []byte(emptyPassword))
	if revision >= 3 {
		for range 50 {
			sum = md5.Sum(sum[:size])
		}
		start := md5.Sum([]byte(emptyPassword + id))
		key, check = sum[:size], start[:]
		for round := range byte(20) {
			roundKey := slices.Clone(key)
			for i := range roundKey {
				roundKey[i] ^= round
			}
			check = rc4Crypt(roundKey, check)
		}
	}
	if !bytes.HasPrefix(user, check) {
		return nil
	}
	return key
}

// aes256Key is the file's key in revisions 5 and 6 (algorithm 2.A), or nil if a password is needed.
func aes256Key(encrypt Value) []byte {
	revision := encrypt.Key("R").Int()
	user := []byte(encrypt.Key("U").String())
	wrapped := []byte(encrypt.Key("UE").String())
	if len(user) < 48 || len(wrapped) < 32 || !bytes.Equal(hashSalt(user[32:40], revision), user[:32]) {
		return nil
	}
	return aesDecrypt(hashSalt(user[40:48], revision), make([]byte, aes.BlockSize), wrapped[:32])
}

// hashSalt is algorithm 2.B, for the empty password.
func hashSalt(salt []byte, revision int) []byte {
	first := sha256.Sum256(salt)
	key := first[:]
	for round, last := 0, 0; revision >= 6 && (round < 64 || last > round-32); round++ {
		block, _ := aes.NewCipher(key[:16])
		data := bytes.Repeat(key, 64)
		cipher.NewCBCEncrypter(block, key[16:32]).CryptBlocks(data, data)
		sum := 0
		for _, c := range data[:16] {
			sum += int(c)
		}
		hash := sha256.New()
		switch sum % 3 {
		case 1:
			hash = sha512.New384()
		case 2:
			hash = sha512.New()
		}
		hash.Write(data)
		key, last = hash.Sum(nil), int(data[len(data)-1])
	}
	return key[:32]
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
