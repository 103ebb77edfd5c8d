# Types each line of standard input and a Tab into a shell on a terminal, and prints the line that the shell then has.
# Usage: zsh press_tab.zsh SHELL_COMMAND SETUP
zmodload zsh/zpty
export TERM=dumb
zpty shell $1
zpty -w shell "$2; bindkey -e; echo rea''dy"
zpty -r shell screen '*ready*'
while read -r line; do
    # Ctrl-A goes to the line's start, to make the line the arguments of another command.
    zpty -w shell "$line"$'\t\x01'"show() { echo \"\$*\" >../line; echo sho''wn; }; show "
    zpty -r shell screen '*shown*'
    cat ../line
done
zpty -d shell
