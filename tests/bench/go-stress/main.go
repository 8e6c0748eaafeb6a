// Command stress records a trace in which one thing is unusually plentiful.
//
//	stress SHAPE MEGABYTES FILE
package main

import (
	"context"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/trace"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const nWorkers = 32

var background = context.Background()

// Each serves one request, which has a number of its own.
var shapes = map[string]func(number uint64){
	"plain": func(uint64) { serve(background, "GET /order") },
	"names": func(number uint64) { serve(background, "GET /order/"+strconv.FormatUint(number, 10)) },
	"logs": func(number uint64) {
		trace.WithRegion(background, "GET /order", func() {
			trace.Log(background, "order", strconv.FormatUint(number, 10))
			runtime.Gosched()
		})
	},
	"unended": func(uint64) {
		ctx, _ := trace.NewTask(background, "order")
		serve(ctx, "GET /order")
	},
	"nests":  func(uint64) { nest(500) },
	"stacks": func(number uint64) { descend(100, number%100000) },
}

func serve(ctx context.Context, name string) {
	trace.WithRegion(ctx, name, func() { trace.WithRegion(ctx, "query", runtime.Gosched) })
}

func nest(levels int) {
	defer trace.StartRegion(background, "evaluate").End()
	if levels > 1 {
		nest(levels - 1)
	} else {
		runtime.Gosched()
	}
}

// The bits of path choose the line from which each level calls the next.
//
//go:noinline
func descend(levels int, path uint64) {
	switch {
	case levels == 0:
		trace.WithRegion(background, "GET /order", runtime.Gosched)
	case path%2 == 0:
		descend(levels-1, path/2)
	default:
		descendOdd(levels-1, path/2)
	}
}

//go:noinline
func descendOdd(levels int, path uint64) {
	descend(max(levels-1, 0), path)
}

type countingWriter struct {
	io.Writer
	size atomic.Int64
}

func (w *countingWriter) Write(bytes []byte) (int, error) {
	w.size.Add(int64(len(bytes)))
	return w.Writer.Write(bytes)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) != 4 || shapes[os.Args[1]] == nil {
		log.Fatal("Usage: stress plain|names|logs|unended|nests|stacks MEGABYTES FILE")
	}
	megabytes, err := strconv.ParseInt(os.Args[2], 10, 64)
	check(err)
	file, err := os.Create(os.Args[3])
	check(err)

	out := &countingWriter{Writer: file}
	var requests atomic.Uint64
	var isOver atomic.Bool
	var workers sync.WaitGroup

	check(trace.Start(out))
	for range nWorkers {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for shape := shapes[os.Args[1]]; !isOver.Load(); {
				shape(requests.Add(1))
			}
		}()
	}
	for out.size.Load() < megabytes*1e6 {
		time.Sleep(10 * time.Millisecond)
	}
	isOver.Store(true)
	workers.Wait()
	trace.Stop()
	check(file.Close())
}
