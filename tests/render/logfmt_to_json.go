// Reads logfmt with go-logfmt, and prints each line as a JSON array of [key, value] pairs.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/go-logfmt/logfmt"
)

func main() {
	decoder := logfmt.NewDecoder(os.Stdin)
	encoder := json.NewEncoder(os.Stdout)
	for decoder.ScanRecord() {
		var pairs [][2]string
		for decoder.ScanKeyval() {
			pairs = append(pairs, [2]string{string(decoder.Key()), string(decoder.Value())})
		}
		if err := encoder.Encode(pairs); err != nil {
			log.Fatal(err)
		}
	}
	if err := decoder.Err(); err != nil {
		log.Fatal(err)
	}
}
