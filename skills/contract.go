package skills

// The way of reporting is here, not in the roles, so that no override can break it.

const (
	askRule = "When you need a decision, call `ask` with a `question` and any `options` (or run `slipway stage ask TEXT`), and end your turn. " +
		"For a password, key or token, set `secret` to the NAME of an environment variable, which will then hold it, and give no options. Never ask for a secret in plain words."
	lessonRule = "If the user's feedback on this card shows a preference that will hold for later cards too, call `record_lesson` with it as one sentence of `text`. " +
		"Record no one-off correction, no idea of your own, and none that is already a lesson."
	otherWork = "For work that is worth doing but is not this card's, call `add_card`, after `list_cards` shows that it is new."
)

func (b Brief) contract() string {
	tools := join(askRule, lessonRule, otherWork)
	switch b.Report {
	case "triage":
		tools = "Do not ask anything, and call no other tool of that server."
	case "spec":
		tools = join("Until the user agrees, do not report: put your questions in plain chat and end your turn. Never ask for a secret in plain words.", lessonRule, otherWork)
	}
	return join("## How to report",
		"The stage ends only when you report. Saying that you are done is not a report. Call the `finish_stage` tool of the `slipway` MCP server with these fields, then end your turn:",
		b.fields(),
		"If the report is refused, mend what the reason names and send it again. Without that tool, run "+b.command()+".",
		tools)
}

func (b Brief) reportAgain() string {
	when := "When you are done"
	if b.Report == "spec" {
		when = "Once the user agrees"
	}
	again := join(when+", report with `finish_stage` (or "+b.command()+"). The report replaces any earlier one, so make it whole.", b.fields())
	if b.Report == "triage" {
		return again
	}
	return join(again, lessonRule)
}

func (b Brief) command() string {
	if b.fields() == summaryFields {
		return "`slipway stage finish --summary TEXT`"
	}
	return "`slipway stage finish --summary TEXT --report FILE`, with the same fields as a JSON object in FILE, or on standard input for `-`"
}

const summaryFields = "- `summary`: a few plain sentences that cover the whole branch, not only your last change."

func (b Brief) fields() string {
	switch b.Report {
	case "triage":
		return "- `summary`: one line of reasoning.\n" +
			"- `tier`: `light`, `standard`, `deep` or `hardest`.\n" +
			"- `effort`: `low`, `medium`, `high`, `xhigh` or `max`.\n" +
			"- `needs_plan`: true or false."
	case "spec":
		return "- `summary`: one or two sentences on what was agreed.\n" +
			"- `spec`: the whole spec in Markdown, under the headings Problem, Solution, Decisions, Acceptance Criteria (as `- [ ]` checkboxes) and Scope."
	case "plan":
		return "- `summary`: one or two sentences on the approach.\n" +
			"- `plan`: the whole plan in Markdown."
	case "findings":
		return "- `summary`: your verdict in a few sentences.\n" +
			"- `findings`: a list, `[]` if there are none. Each has `kind` (`correctness` or `suggestion`), `file`, `line` and `text`. " +
			"Give `id` only to repeat an earlier finding that is still open. The list is complete: an earlier finding that you leave out counts as fixed. " +
			"Only `correctness` findings go back to the builder."
	}
	if len(b.Comments) > 0 {
		return summaryFields + "\n" + answersField
	}
	return summaryFields
}
