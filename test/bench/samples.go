package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// samples are the values of repeated measurements; times are in milliseconds.
type samples []float64

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// warmUps is how many runs are thrown away before n are kept.
func warmUps(n int) int { return max(n/10, 1) }

// sample times something n times, after warming up.
func sample(n int, measure func() time.Duration) samples {
	return sampleInTurn(n, measure)[0]
}

// sampleInTurn alternates between measurements, so that drift hits all alike.
func sampleInTurn(n int, measures ...func() time.Duration) []samples {
	all := make([]samples, len(measures))
	for round := -warmUps(n); round < n; round++ {
		for i, measure := range measures {
			if took := measure(); round >= 0 {
				all[i] = append(all[i], milliseconds(took))
			}
		}
	}
	return all
}

// percentile goes by nearest rank.
func (s samples) percentile(p float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(p*float64(len(s))/100))-1]
}

func (s samples) p50() float64 { return s.percentile(50) }
func (s samples) p99() float64 { return s.percentile(99) }

func (s samples) median() string { return figure(s.p50()) + " ms" }

func (s samples) spread() string {
	return fmt.Sprintf("%s ms p50, %s ms p99", figure(s.p50()), figure(s.p99()))
}

// figure prints about three digits.
func figure(v float64) string {
	switch {
	case v >= 100:
		return fmt.Sprintf("%.0f", v)
	case v >= 10:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

// within judges the median against a time in milliseconds.
func (s samples) within(most float64) result {
	return result{ours: s.median(), met: s.p50() <= most}
}

// against judges the median against a multiple of the baseline's.
func (s samples) against(baseline samples, most float64) result {
	ratio := s.p50() / baseline.p50()
	return result{withRatio(s.median(), ratio), baseline.median(), ratio <= most}
}

func withRatio(text string, ratio float64) string { return fmt.Sprintf("%s (%.2f×)", text, ratio) }

// keyGap varies, so that keys do not fall into step with a program's timers.
func keyGap() time.Duration { return 4*time.Millisecond + rand.N(8*time.Millisecond) }
