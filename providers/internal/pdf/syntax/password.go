package syntax

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"slices"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// fileKey is the key that the user's or the owner's password opens, or nil. The empty password, which any viewer
// tries without asking, comes first.
func fileKey(encrypt Value, id, password string) []byte {
	// Writers disagree on the bytes of a password that is not ASCII.
	latin, _ := charmap.Windows1252.NewEncoder().String(password)
	for _, spelling := range slices.Compact([]string{"", password, norm.NFKC.String(password), latin}) {
		var key []byte
		if encrypt.Key("R").Int() >= 5 {
			key = aes256Key(encrypt, spelling)
		} else {
			key = md5Key(encrypt, id, spelling)
		}
		if key != nil {
			return key
		}
	}
	return nil
}

// padding fills a password up to 32 bytes, in revisions 2 to 4.
const padding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
	"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

func padded(password string) []byte { return []byte((password + padding)[:len(padding)]) }

// md5Key is the file's key in revisions 2 to 4 (algorithms 2, 6 and 7), or nil.
func md5Key(encrypt Value, id, password string) []byte {
	revision, size := encrypt.Key("R").Int(), encrypt.Key("Length").Int()
	if size > md5.Size { // it should be in bits, but some writers give bytes
		size /= 8
	}
	size = min(max(size, 5), md5.Size)
	check, rehashes, rounds := []byte(padding), 0, byte(1)
	if revision >= 3 {
		sum := md5.Sum([]byte(padding + id))
		check, rehashes, rounds = sum[:], 50, 20
	}
	owner := padded(encrypt.Key("O").String())
	salt := binary.LittleEndian.AppendUint32(slices.Clone(owner), uint32(int64(encrypt.Key("P").Float())))
	salt = append(salt, id...)
	switch {
	case revision < 3:
		size = 5
	case revision >= 4:
		size = md5.Size
		if encrypt.Key("EncryptMetadata").object == false {
			salt = append(salt, 0xff, 0xff, 0xff, 0xff)
		}
	}
	// The owner's password decrypts the user's. Writers differ in how much of its hash they hash again.
	users := [][]byte{padded(password)}
	for _, kept := range []int{md5.Size, size} {
		users = append(users, rc4Rounds(md5Rounds(padded(password), rehashes, kept)[:size], owner, rounds))
	}
	for _, user := range users {
		key := md5Rounds(slices.Concat(user, salt), rehashes, size)[:size]
		if bytes.HasPrefix([]byte(encrypt.Key("U").String()), rc4Rounds(key, check, rounds)) {
			return key
		}
	}
	return nil
}

// md5Rounds hashes data, and then the first bytes of its hash so many times more.
func md5Rounds(data []byte, rehashes, kept int) []byte {
	sum := md5.Sum(data)
	for range rehashes {
		sum = md5.Sum(sum[:kept])
	}
	return sum[:]
}

// rc4Rounds encrypts with a changed key in each round. It also decrypts, since RC4's rounds commute.
func rc4Rounds(key, data []byte, rounds byte) []byte {
	for round := range rounds {
		roundKey := slices.Clone(key)
		for i := range roundKey {
			roundKey[i] ^= round
		}
		data = rc4Crypt(roundKey, data)
	}
	return data
}

// aes256Key is the file's key in revisions 5 and 6 (algorithm 2.A), or nil.
func aes256Key(encrypt Value, password string) []byte {
	revision, secret := encrypt.Key("R").Int(), []byte(password[:min(len(password), 127)])
	// Each role's entry is a hash, the salt of that, and the salt of the key. The owner's hashes cover the user's entry.
	var userEntry []byte
	for _, role := range []string{"U", "O"} {
		entry, wrapped := []byte(encrypt.Key(role).String()), []byte(encrypt.Key(role+"E").String())
		if len(entry) < 48 || len(wrapped) < 32 {
			return nil
		}
		if bytes.Equal(hashPassword(secret, entry[32:40], userEntry, revision), entry[:32]) {
			wrapper := hashPassword(secret, entry[40:48], userEntry, revision)
			return aesDecrypt(wrapper, make([]byte, aes.BlockSize), wrapped[:32])
		}
		userEntry = entry[:48]
	}
	return nil
}

// hashPassword is algorithm 2.B.
func hashPassword(password, salt, userEntry []byte, revision int) []byte {
	first := sha256.Sum256(slices.Concat(password, salt, userEntry))
	key := first[:]
	for round, last := 0, 0; revision >= 6 && (round < 64 || last > round-32); round++ {
		block, _ := aes.NewCipher(key[:16])
		data := bytes.Repeat(slices.Concat(password, key, userEntry), 64)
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
