# The scripts' agent. It keeps each prompt in $WORK/prompt.CARD, runs what
# follows the prompt's last "run: ", and reports unless that exits.
cp "$1" "$WORK/prompt.$SLIPWAY_CARD"
echo "Working on card $SLIPWAY_CARD"
eval "$(sed -n 's/^.*run: //p' "$1" | tail -n 1)"
slipway stage finish --summary "Did card $SLIPWAY_CARD."
