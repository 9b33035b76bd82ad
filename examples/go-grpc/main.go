// Uses a Ringmill server over gRPC, through stubs that `buf generate` writes.
package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	ringmill "example.com/client/gen/ringmill/v1"
)

const algorithm = "ML-KEM-768"

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func compare(what string, sent *ringmill.EncapsResponse, received *ringmill.DecapsResponse) {
	if !bytes.Equal(sent.SharedSecret, received.SharedSecret) {
		log.Fatalf("%s: the secrets differ", what)
	}
	fmt.Printf("%s: the secrets match, and have %d bytes.\n", what, len(sent.SharedSecret))
}

func useOwnKey(ctx context.Context, kem ringmill.KemServiceClient) {
	pair := must(kem.KeyGen(ctx, &ringmill.KeyGenRequest{Algorithm: algorithm}))
	sent := must(kem.Encaps(ctx, &ringmill.EncapsRequest{
		Algorithm: algorithm, PublicKey: pair.PublicKey,
	}))
	received := must(kem.Decaps(ctx, &ringmill.DecapsRequest{
		Algorithm: algorithm, PrivateKey: pair.PrivateKey, Ciphertext: sent.Ciphertext,
	}))
	compare("Own key", sent, received)
}

func useStoredKey(ctx context.Context, kem ringmill.KemServiceClient, name string) {
	sent := must(kem.Encaps(ctx, &ringmill.EncapsRequest{Key: name}))
	received := must(kem.Decaps(ctx, &ringmill.DecapsRequest{
		Key: name, KeyVersion: &sent.KeyVersion, Ciphertext: sent.Ciphertext,
	}))
	compare("Stored key", sent, received)
}

// A batch succeeds as a whole, and each item has its own result or error.
func sendBatch(ctx context.Context, kem ringmill.KemServiceClient, disabledKey string) {
	pair := must(kem.KeyGen(ctx, &ringmill.KeyGenRequest{Algorithm: algorithm}))
	batch := must(kem.BatchEncaps(ctx, &ringmill.BatchEncapsRequest{
		Algorithm: algorithm,
		Items:     []*ringmill.EncapsItem{{PublicKey: pair.PublicKey}, {Key: disabledKey}},
	}))
	for index, result := range batch.Results {
		if result.Error != nil {
			fmt.Printf("Item %d: %s, %s.\n", index, result.Error.Code, result.Error.Reason)
		} else {
			fmt.Printf("Item %d: a ciphertext of %d bytes.\n", index, len(result.Ciphertext))
		}
	}
}

func main() {
	target := cmp.Or(os.Getenv("RINGMILL_TARGET"), "127.0.0.1:50051")
	plain := grpc.WithTransportCredentials(insecure.NewCredentials())
	connection := must(grpc.NewClient(target, plain, grpc.WithNoProxy()))
	defer connection.Close()
	kem, keys := ringmill.NewKemServiceClient(connection), ringmill.NewKeyServiceClient(connection)

	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	if token := os.Getenv("RINGMILL_TOKEN"); token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
	}

	useOwnKey(ctx, kem)

	name := "example-" + strings.ToLower(rand.Text())
	must(keys.CreateKey(ctx, &ringmill.CreateKeyRequest{Name: name, Algorithm: algorithm}))
	useStoredKey(ctx, kem, name)
	must(keys.DeleteKey(ctx, &ringmill.DeleteKeyRequest{Name: name})) // This only disables it.
	sendBatch(ctx, kem, name)
	must(keys.PurgeKey(ctx, &ringmill.PurgeKeyRequest{Name: name}))
}
