# Completion of loam in fish. The program says what may come next, and fails where that is a file.
function __loam_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l word (commandline --current-token --cut-at-cursor)
    env LOAM_COMPLETE="$word" $words 2>/dev/null
    and return
    set -l parts (string match --regex '^(.*=|)(.*)' -- "$word")
    printf '%s\n' "$parts[2]"(__fish_complete_path "$parts[3]")
end
complete --command loam --no-files --arguments '(__loam_complete)'
