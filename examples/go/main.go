// Exchanges ML-KEM-768 secrets both ways between Go's crypto/mlkem and a Ringmill server, over REST.
package main

import (
	"bytes"
	"cmp"
	"crypto/mlkem"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"
)

var (
	server = cmp.Or(os.Getenv("RINGMILL_URL"), "http://127.0.0.1:8080")
	engine = flag.String("engine", "xnet", "the engine that must run each request")
	client = http.Client{Timeout: 30 * time.Second}
)

type fields = map[string]any

// encoding/json reads and writes []byte as base64, as the API does.
type reply struct {
	PublicKey    []byte `json:"public_key"`
	PrivateKey   []byte `json:"private_key"`
	Ciphertext   []byte `json:"ciphertext"`
	SharedSecret []byte `json:"shared_secret"`
	Report       struct{ Cycles int64 }
	Error        struct{ Code, Message string }
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func call(operation string, request fields) (answer reply) {
	request["algorithm"], request["engine"] = "ML-KEM-768", *engine
	body := bytes.NewReader(must(json.Marshal(request)))
	post := must(http.NewRequest(http.MethodPost, server+"/v1/kem/"+operation, body))
	post.Header.Set("Authorization", "Bearer "+os.Getenv("RINGMILL_TOKEN"))

	response := must(client.Do(post))
	defer response.Body.Close()
	err := json.NewDecoder(response.Body).Decode(&answer)
	if err != nil || response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s: %s", operation, response.Status, answer.Error.Message)
	}
	return answer
}

func compare(direction string, ours []byte, theirs reply) {
	if !bytes.Equal(ours, theirs.SharedSecret) {
		log.Fatalf("%s: the secrets differ", direction)
	}
	fmt.Printf("%s: the secrets match, in %d cycles.\n", direction, theirs.Report.Cycles)
}

func main() {
	flag.Parse()

	goKey := must(mlkem.GenerateKey768())
	sent := call("encaps", fields{"public_key": goKey.EncapsulationKey().Bytes()})
	compare("Ringmill to Go", must(goKey.Decapsulate(sent.Ciphertext)), sent)

	pair := call("keygen", fields{})
	secret, ciphertext := must(mlkem.NewEncapsulationKey768(pair.PublicKey)).Encapsulate()
	received := call("decaps", fields{"private_key": pair.PrivateKey, "ciphertext": ciphertext})
	compare("Go to Ringmill", secret, received)
}
