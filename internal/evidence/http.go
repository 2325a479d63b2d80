package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"slipway/board"
	"slipway/internal/config"
)

func (site Site) request(ctx context.Context, c config.Collector) Result {
	req, err := http.NewRequestWithContext(ctx, cmp.Or(c.Method, http.MethodGet), c.URL, strings.NewReader(c.Body))
	if err != nil {
		return notRun(board.FaultTools, "the request cannot be made: %v", err)
	}
	for name, value := range c.Headers {
		req.Header.Set(name, value)
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	asked := req.Method + " " + req.URL.Redacted()
	client := http.Client{
		Timeout: site.Shell.Timeout, Transport: &http.Transport{DisableKeepAlives: true},
		// The card's code must not be able to send Slipway, with the user's headers, to another server.
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if c.Status/100 == 3 || next.URL.Host != req.URL.Host || len(via) > 10 {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
	response, err := client.Do(req)
	if cause, ok := errors.AsType[*url.Error](err); ok {
		if c.Serve != "" {
			return failed(fmt.Sprintf("%s got no answer: %v", asked, cause.Err), "")
		}
		return notRun(board.FaultTools, "%s got no answer: %v", asked, cause.Err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxRead))
	seen := fmt.Sprintf("%s answered %d", asked, response.StatusCode)
	switch {
	case err != nil:
		return failed(fmt.Sprintf("%s, and broke off: %v", seen, err), string(body))
	case c.Status != 0 && response.StatusCode != c.Status:
		return failed(fmt.Sprintf("%s, not %d", seen, c.Status), string(body))
	case c.Status == 0 && response.StatusCode/100 != 2:
		return failed(seen, string(body))
	}
	return expect(seen, string(body), c.Contains)
}
