package main

import (
	"context"
	"fmt"
	"io"
	"math/rand"
	"net/http"
	"runtime/trace"
	"slices"
	"sync"
	"time"
)

var routes = []string{"GET /price", "GET /seats", "POST /orders", "GET /health"}

// clock is the program's own truth.
type clock struct {
	sync.Mutex
	durations map[string][]time.Duration
}

func (c *clock) add(route string, duration time.Duration) {
	c.Lock()
	defer c.Unlock()
	c.durations[route] = append(c.durations[route], duration)
}

func (c *clock) summarise(route string) string {
	c.Lock()
	defer c.Unlock()
	all := slices.Sorted(slices.Values(c.durations[route]))
	return fmt.Sprintf("%s count=%d p50_ns=%d max_ns=%d", route, len(all), all[len(all)/2], all[len(all)-1])
}

type query struct {
	ctx    context.Context
	isCold bool
	done   chan struct{}
}

type shop struct {
	prices  sync.RWMutex
	queries chan query
	clock   clock
}

func newShop() *shop {
	s := &shop{queries: make(chan query), clock: clock{durations: map[string][]time.Duration{}}}
	go s.reloadPrices()
	for range 8 {
		go s.answerQueries()
	}
	return s
}

func inner(ctx context.Context, name string) func() {
	if *regions == "none" {
		return func() {}
	}
	return trace.StartRegion(ctx, name).End
}

// The first fault: the lock is held during a slow download.
func downloadPriceList() { time.Sleep(50 * time.Millisecond) }

func (s *shop) reloadPrices() {
	for range time.Tick(600 * time.Millisecond) {
		s.prices.Lock()
		downloadPriceList()
		s.prices.Unlock()
	}
}

func (s *shop) lookUpPrice(ctx context.Context) int {
	defer inner(ctx, "price list")()
	s.prices.RLock()
	defer s.prices.RUnlock()
	return 40
}

func (s *shop) quotePrice(w http.ResponseWriter, r *http.Request) {
	price := s.lookUpPrice(r.Context())
	time.Sleep(time.Millisecond)
	fmt.Fprintln(w, price)
}

// The second fault: now and then one branch of a fan-out is slow.
func loadSeatPlan() { time.Sleep(25 * time.Millisecond) }

func (s *shop) answerQueries() {
	for q := range s.queries {
		end := inner(q.ctx, "seat plan")
		if q.isCold {
			loadSeatPlan()
		}
		end()
		close(q.done)
	}
}

func (s *shop) listSeats(w http.ResponseWriter, r *http.Request) {
	var sections sync.WaitGroup
	for section := range 3 {
		sections.Go(func() {
			q := query{r.Context(), section == 1 && rand.Intn(30) == 0, make(chan struct{})}
			s.queries <- q
			<-q.done
		})
	}
	sections.Wait()
	fmt.Fprintln(w, "A1 A2 B7")
}

func (s *shop) placeOrder(w http.ResponseWriter, r *http.Request) {
	io.Copy(io.Discard, r.Body)
	time.Sleep(2 * time.Millisecond)
	fmt.Fprintln(w, "booked")
}

// It never waits, so it leaves no stack in the trace.
func reportHealth(w http.ResponseWriter, r *http.Request) { fmt.Fprintln(w, "up") }

func (s *shop) measured(route string, handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		if *regions != "none" {
			ctx, task := trace.NewTask(r.Context(), route)
			defer task.End()
			r = r.WithContext(ctx)
		}
		if *regions == "all" {
			defer trace.StartRegion(r.Context(), route).End()
		}
		handle(w, r)
		s.clock.add(route, time.Since(began))
	}
}

func (s *shop) handler() http.Handler {
	mux := http.NewServeMux()
	for i, handle := range []http.HandlerFunc{s.quotePrice, s.listSeats, s.placeOrder, reportHealth} {
		mux.Handle(routes[i], s.measured(routes[i], handle))
	}
	return mux
}
