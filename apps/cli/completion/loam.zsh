#compdef loam
# Completion of loam in zsh. The program says what may come next, and fails where that is a file.
local output
local -a offers ending
if ! output=$(LOAM_COMPLETE=$PREFIX ${(Q)~words[1]} "${(@Q)words[2,CURRENT-1]}" 2>/dev/null); then
    compset -P '*='
    _files
    return
fi
offers=(${(f)output})
offers=(${${offers%$'\t'}/$'\t'/:})
[[ ${offers[1]%%:*} == *= ]] && ending=(-S '')
_describe loam offers "${ending[@]}"
