// Encrypts a record with Go's crypto/hpke alone, and has Ringmill decrypt it.
package main

import (
	"bytes"
	"cmp"
	"crypto/hpke"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"time"
)

// It needs no server.
func encrypt(publicKey, plaintext, context []byte) []byte {
	recipient := must(hpke.MLKEM768().NewPublicKey(publicKey))
	message := must(hpke.Seal(recipient, hpke.HKDFSHA256(), hpke.AES256GCM(), context, plaintext))
	digest := sha256.Sum256(publicKey)
	return slices.Concat([]byte{1}, digest[:8], message)
}

func main() {
	name, context := os.Args[1], []byte("order-17")
	publicKey := call("GET", "/v1/keys/"+name, nil).PublicKey
	ciphertext := encrypt(publicKey, []byte("Two tickets, row F"), context)

	request := map[string]any{"key": name, "ciphertext": ciphertext, "context": context}
	fmt.Println(string(call("POST", "/v1/decrypt", must(json.Marshal(request))).Plaintext))
}

// encoding/json reads and writes []byte as base64, as the API does.
type reply struct {
	PublicKey []byte `json:"public_key"`
	Plaintext []byte
	Error     struct{ Message string }
}

func call(method, path string, body []byte) (answer reply) {
	server := cmp.Or(os.Getenv("RINGMILL_URL"), "http://127.0.0.1:8080")
	request := must(http.NewRequest(method, server+path, bytes.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+os.Getenv("RINGMILL_TOKEN"))

	response := must((&http.Client{Timeout: 30 * time.Second}).Do(request))
	defer response.Body.Close()
	err := json.NewDecoder(response.Body).Decode(&answer)
	if err != nil || response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", response.Status, answer.Error.Message)
	}
	return answer
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
