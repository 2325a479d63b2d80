package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/plain"
)

func (a *app) mergeCommand() *cobra.Command {
	var skipChecks bool
	cmd := &cobra.Command{
		Use: "merge ID...", Short: "Land cards on the base, if the checks pass on the result",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.completeCard,
		RunE: a.run(func(ctx context.Context, args []string) error {
			ids, err := parseCards(args)
			if err != nil {
				return err
			}
			landed := []api.Card{}
			var refusals []error
			for _, id := range ids {
				if err := a.confirmUnsent(ctx, id); err != nil {
					refusals = append(refusals, err)
					continue
				}
				card, err := call(ctx, a, api.Merge, api.MergeRequest{Card: id, SkipChecks: skipChecks})
				switch {
				case err == nil:
					landed = append(landed, card)
				case api.CodeOf(err) != "":
					return err // it holds for every card
				default:
					refusals = append(refusals, err)
				}
				if card.Note != "" {
					a.warn(card.Note)
				}
			}
			return errors.Join(append(refusals, emit(a, landed, writeCards))...)
		}),
	}
	cmd.Flags().BoolVar(&skipChecks, "skip-checks", false, "merge without running the checks, which is recorded")
	return cmd
}

// confirmUnsent stops a merge that would leave the user's comments unheard.
func (a *app) confirmUnsent(ctx context.Context, id int) error {
	// The merge itself says what is wrong with a card that cannot be read.
	q, _ := call(ctx, a, api.Comments, api.DiffRequest{Card: id})
	if !slices.ContainsFunc(q.Comments, board.Comment.Editable) || a.confirm(fmt.Sprintf("#%d has comments that you have not sent. Merge it all the same?", id)) {
		return nil
	}
	return fmt.Errorf("#%d has comments that you have not sent: `slipway comment send %d` sends them, and --yes merges without them", id, id)
}

func (a *app) doneCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "done ID", Short: "Close a card without merging, and keep its branch"}
	return a.cardCommand(cmd, func(ctx context.Context, id int, _ []string) error {
		card, err := call(ctx, a, api.Move, api.MoveRequest{Card: id, Column: board.Done, Confirmed: true})
		if card.Note != "" {
			a.warn(card.Note)
		}
		return a.printCard(card, err)
	})
}

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "diff ID", Short: "Print a card's changes as a patch"}
	var sinceReview bool
	cmd.Flags().BoolVar(&sinceReview, "since-review", false, "only what has changed since your last request for changes")
	return a.cardCommand(cmd, func(ctx context.Context, card int, _ []string) error {
		return a.readDiff(ctx, api.DiffRequest{Card: card, SinceReview: sinceReview}, func(patch io.Reader) error {
			switch {
			case a.json:
				text, err := io.ReadAll(patch)
				if err != nil {
					return err
				}
				return emit(a, patchJSON{card, string(text)}, nil)
			case isTerminal(os.Stdout):
				return showPatch(patch)
			}
			_, err := io.Copy(os.Stdout, patch)
			return err
		})
	})
}

func (a *app) readDiff(ctx context.Context, request api.DiffRequest, read func(io.Reader) error) error {
	c, err := a.client()
	if err != nil {
		return err
	}
	conn, err := api.Diff.Open(ctx, c, request)
	if err != nil {
		return err
	}
	defer conn.Close()
	return read(api.Reader(conn))
}

type patchJSON struct {
	ID   int    `json:"id"`
	Diff string `json:"diff"`
}

// showPatch writes a patch so that its content cannot drive the terminal.
func showPatch(patch io.Reader) error {
	lines, out := bufio.NewReader(patch), bufio.NewWriter(os.Stdout)
	for {
		line, err := lines.ReadString('\n')
		_, _ = out.WriteString(plain.Visible(line)) // Flush reports it
		if errors.Is(err, io.EOF) {
			return out.Flush()
		}
		if err != nil {
			return errors.Join(err, out.Flush())
		}
	}
}
