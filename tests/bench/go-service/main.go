// Ticketshop is an HTTP server with known faults, which records its own execution trace.
// It starts a second copy of itself as its client, and prints what its own clock says of each route.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime/trace"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

var (
	output    = flag.String("o", "ticketshop.trace", "the trace to write")
	duration  = flag.Duration("duration", 3*time.Second, "how long to record")
	megabytes = flag.Int64("size", 0, "record this many megabytes instead, as fast as the machine can")
	clients   = flag.Int("clients", 8, "connections")
	useHTTP2  = flag.Bool("http2", false, "speak HTTP/2")
	regions   = flag.String("regions", "none", "none; inner, for small regions only; or all, for one around each request too")
	server    = flag.String("client-of", "", "be the client of this address, until standard input ends")
)

// countingWriter lets the server see how large its trace has grown.
type countingWriter struct {
	io.Writer
	written atomic.Int64
}

func (w *countingWriter) Write(bytes []byte) (int, error) {
	w.written.Add(int64(len(bytes)))
	return w.Writer.Write(bytes)
}

func protocols() *http.Protocols {
	chosen := new(http.Protocols)
	chosen.SetHTTP1(!*useHTTP2)
	chosen.SetUnencryptedHTTP2(*useHTTP2)
	return chosen
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func runClient() {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *clients, Protocols: protocols()}}
	var stopping atomic.Bool
	var running sync.WaitGroup

	for range *clients {
		running.Go(func() {
			for !stopping.Load() {
				method, path, _ := strings.Cut(routes[rand.Intn(len(routes))], " ")
				var body io.Reader
				if method == "POST" {
					body = strings.NewReader(strings.Repeat("seat ", 1500))
				}
				reply := must(client.Do(must(http.NewRequest(method, "http://"+*server+path, body))))
				must(io.Copy(io.Discard, reply.Body))
				reply.Body.Close()
				if *megabytes == 0 {
					time.Sleep(time.Duration(rand.Intn(20000)) * time.Microsecond)
				}
			}
		})
	}
	must(io.Copy(io.Discard, os.Stdin))
	stopping.Store(true)
	running.Wait()
}

// The client runs only inside the recording, so the trace holds every request whole.
func runServer() {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	shop := newShop()
	go (&http.Server{Handler: shop.handler(), Protocols: protocols()}).Serve(listener)

	file := &countingWriter{Writer: must(os.Create(*output))}
	must(0, trace.Start(file))

	client := exec.Command(os.Args[0], append(os.Args[1:], "-client-of", listener.Addr().String())...)
	client.Stderr = os.Stderr
	stop := must(client.StdinPipe())
	must(0, client.Start())
	if *megabytes == 0 {
		time.Sleep(*duration)
	}
	for file.written.Load() < *megabytes*1000000 {
		time.Sleep(50 * time.Millisecond)
	}
	stop.Close()
	must(0, client.Wait())
	time.Sleep(20 * time.Millisecond)
	trace.Stop()

	for _, route := range routes {
		fmt.Println(shop.clock.summarise(route))
	}
}

func main() {
	flag.Parse()
	if *server != "" {
		runClient()
	} else {
		runServer()
	}
}
