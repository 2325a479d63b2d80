package api

import "slipway/board"

// Reading the board.
var (
	// Watch sends the board, then every change. The client sends the size that
	// new agents' terminals should have whenever that changes.
	Watch = Stream[Size, Update, Size]{"watch"}
	// List returns cards in board order.
	List   = Method[ListRequest, []Card]{"list"}
	Show   = Method[CardRef, Detail]{"show"}
	Status = Method[None, StatusReply]{"status"}
	// Diff sends the card's patch in pieces, with the files' bytes as they are.
	Diff = Stream[CardRef, []byte, None]{"diff"}
	Wait = Method[WaitRequest, Card]{"wait"}
)

// Changing it.
var (
	Create = Method[CreateRequest, Card]{"create"}
	Edit   = Method[EditRequest, Card]{"edit"}
	// Move fails with CodeNeedsChanges or CodeUnmerged where a drop needs more.
	Move = Method[MoveRequest, Card]{"move"}
	// Revise requests changes, and Answer answers the card's question.
	Revise = Method[TextRequest, Card]{"revise"}
	Answer = Method[TextRequest, Card]{"answer"}
	// Merge returns when the card has landed or been refused. The landing goes
	// on if the caller leaves.
	Merge = Method[MergeRequest, Card]{"merge"}
	// Remove puts a card in the trash. It fails with CodeUnmerged if the card
	// has unmerged work.
	Remove  = Method[RemoveRequest, Card]{"remove"}
	Restore = Method[CardRef, Card]{"restore"}
	// EmptyTrash destroys the deleted cards that the user was shown.
	EmptyTrash = Method[[]int, []Card]{"empty-trash"}
	// Trust takes the fingerprints of the grants that the user was shown.
	Trust = Method[[]string, None]{"trust"}
)

// Panes.
var (
	// Pane sends a card's screen, then the rows that change, across its runs.
	Pane = Stream[PaneRequest, Frame, Input]{"pane"}
	// Screen returns a card's thread as text.
	Screen = Method[CardRef, string]{"screen"}
	// Send gives a card's agent a message.
	Send = Method[TextRequest, Card]{"send"}
)

// For agents, about their own card.
var (
	Finish = Method[board.Report, None]{"finish"}
	Ask    = Method[AskRequest, None]{"ask"}
	Hook   = Method[[]byte, []byte]{"hook"}
)

// The daemon itself. A daemon of any build answers DaemonStatus and DaemonStop.
var (
	Doctor       = Method[None, []Diagnosis]{"doctor"}
	DaemonStatus = Method[None, Daemon]{"daemon-status"}
	// DaemonStop returns when the daemon's agents have ended. Their cards resume
	// under the next daemon.
	DaemonStop = Method[None, Daemon]{"daemon-stop"}
)

// CardRef names a card of the caller's project.
type CardRef struct{ Card int }

type ListRequest struct {
	// Trash asks for the deleted cards instead.
	Trash bool
}

type WaitRequest struct {
	Card int
	// Column is empty to wait until the card needs a person or is done.
	Column board.Column
}

type CreateRequest struct {
	Title, Body string
	// Column is Ideas, Queue, or InProgress to start at once.
	Column          board.Column
	Workflow, Agent string
	After           []int
}

// EditRequest changes the fields that are not nil.
type EditRequest struct {
	Card        int
	Title, Body *string
}

// MoveRequest drops a card in a column. In its own column that only reorders it.
type MoveRequest struct {
	Card   int
	Column board.Column
	Place  board.Place
	// Confirmed lets a card be Done with unmerged work, which stays on its branch.
	Confirmed bool
}

type TextRequest struct {
	Card int
	Text string
}

type MergeRequest struct {
	Card       int
	SkipChecks bool
}

type RemoveRequest struct {
	Card      int
	Confirmed bool
}

type AskRequest struct {
	Question string
	Options  []string
}
