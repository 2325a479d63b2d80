package daemon

import (
	"strings"
	"testing"
)

func TestAnAnswerIsFoundAmongOtherOutput(t *testing.T) {
	const answer, bad = `{"summary": "ok"}`, "refused"
	noise := strings.Repeat("one of many lines\n", answerRoom/5)
	for _, test := range []struct{ output, want string }{
		{"", ""},
		{"deployed\n" + `{"status": "up", "items": []}`, ""},
		{"\uFEFF  " + answer + "\r\n", answer},
		{`{"level": "info"}` + "\n" + answer + "\ndone", answer},
		{"{\n\"findings\": [\n{}\n]}", "{\n\"findings\": [\n{}\n]}"},
		{`{"note": "no", "failed": true}`, `{"note": "no", "failed": true}`},
		{`{"summary": "cut`, bad},
		{`{'summary': 'python'}`, bad},
	} {
		got, err := findAnswer(test.output)
		if err != nil {
			got = bad
		}
		if got != test.want {
			t.Errorf("%q gives %q, %v", test.output, got, err)
		}
	}
	var flood answerBuffer
	_, _ = flood.Write([]byte(noise + answer))
	if kept := flood.text(); len(kept) >= len(noise) || !strings.HasSuffix(kept, "\n"+answer) {
		t.Errorf("kept %d bytes of %d, ending in %q", len(kept), len(noise), kept[len(kept)-20:])
	}
}
