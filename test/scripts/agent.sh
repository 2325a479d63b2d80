# The scripts' agent. It keeps each prompt in $WORK/prompt.CARD and in
# $WORK/prompt.CARD.STAGE, and lists the stages in $WORK/stages.CARD. It runs
# $WORK/STAGE.sh if there is one, and in build what follows the prompt's last
# "run: ". It then reports, unless one of those exits.
prompt=$1 stage=$SLIPWAY_STAGE
cp "$prompt" "$WORK/prompt.$SLIPWAY_CARD"
cp "$prompt" "$WORK/prompt.$SLIPWAY_CARD.$stage"
printf '%s ' "$stage" >> "$WORK/stages.$SLIPWAY_CARD"
echo "Working on card $SLIPWAY_CARD"

# report JSON ends the stage.
report() {
	printf '%s' "$1" | slipway stage finish --report -
	exit
}

if [ -f "$WORK/$stage.sh" ]; then . "$WORK/$stage.sh"; fi
if [ "$stage" = build ]; then eval "$(sed -n 's/^.*run: //p' "$prompt" | tail -n 1)"; fi
slipway stage finish --summary "Did card $SLIPWAY_CARD."
