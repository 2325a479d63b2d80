package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"slipway/internal/api"
)

func (a *app) removeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rm ID", Short: "Put a card in the trash, with all its work"}
	return a.cardCommand(cmd, func(ctx context.Context, id int, _ []string) error {
		card, err := call(ctx, a, api.Remove, api.RemoveRequest{Card: id})
		if api.CodeOf(err) == api.CodeUnmerged {
			if !a.confirm(fmt.Sprintf("%v. Put it in the trash? `slipway restore %d` brings it all back.", err, id)) {
				return fmt.Errorf("%w: add --yes to put it in the trash, from which `slipway restore %d` brings it all back", err, id)
			}
			card, err = call(ctx, a, api.Remove, api.RemoveRequest{Card: id, Confirmed: true})
		}
		return a.printCard(card, err)
	})
}

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore ID", Short: "Bring a card back from the trash"}
	return a.cardCommand(cmd, func(ctx context.Context, card int, _ []string) error {
		return a.printCard(call(ctx, a, api.Restore, api.CardRef{Card: card}))
	})
}

func (a *app) trashCommand() *cobra.Command {
	var empty bool
	cmd := &cobra.Command{
		Use: "trash", Short: "List the deleted cards, or empty the trash", Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			cards, err := call(ctx, a, api.List, api.ListRequest{Trash: true})
			if err == nil && empty && len(cards) > 0 {
				var ids []int
				for _, card := range cards {
					ids = append(ids, card.ID)
				}
				if !a.confirm(fmt.Sprintf("Destroy %s and their saved work for good?", cardList(ids))) {
					return errors.New("the trash was not emptied: add --yes to destroy its cards and their saved work for good")
				}
				if cards, err = call(ctx, a, api.EmptyTrash, ids); err != nil {
					return err
				}
				return emit(a, cards, func(w io.Writer, _ []api.Card) { fmt.Fprintf(w, "Destroyed %s.\n", cardList(ids)) })
			}
			return a.printCards(cards, err, "The trash is empty.")
		}),
	}
	cmd.Flags().BoolVar(&empty, "empty", false, "destroy the deleted cards and their saved work")
	return cmd
}
