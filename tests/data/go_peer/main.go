// Go's crypto/hpke as the other side of an exchange.
// For each JSON object on standard input, it opens a message and seals the plaintext again.
package main

import (
	"crypto/hpke"
	"encoding/json"
	"log"
	"os"
)

type request struct {
	KEM, KDF, AEAD           uint16
	Seed, Info, AAD, Message []byte
}

type reply struct {
	Plaintext, Message []byte
}

func answer(asked request) reply {
	key := must(must(hpke.NewKEM(asked.KEM)).NewPrivateKey(asked.Seed))
	plaintext := must(hpke.Open(key, hpke.HKDFSHA256(), hpke.AES256GCM(), asked.Info, asked.Message))

	kdf, aead := must(hpke.NewKDF(asked.KDF)), must(hpke.NewAEAD(asked.AEAD))
	enc, sender, err := hpke.NewSender(key.PublicKey(), kdf, aead, asked.Info)
	return reply{plaintext, append(enc, must(must(sender, err).Seal(asked.AAD, plaintext))...)}
}

func main() {
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var asked request
		err := input.Decode(&asked)
		must(os.Stdout.Write(append(must(json.Marshal(answer(must(asked, err)))), '\n')))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
