#compdef splicesig
# Completion of splicesig for zsh, from "splicesig completion zsh".

@COMMON@
_splicesig() {
  local option=$words[CURRENT-1]
  local -a candidates
  if compset -P 1 '--*='; then option=${IPREFIX%=}; fi
  candidates=($(_splicesig_candidates "$PREFIX" "$option" "${(@)words[2,CURRENT-1]}"))
  if (($#candidates)); then
    compadd -a candidates
  else
    # As in --key ORIGIN=FILE.
    compset -P '*='
    _files
  fi
}

# Found on $fpath, this file is the function's first call. Sourced, it has to register it.
if [[ $funcstack[1] == _splicesig && $zsh_eval_context[-1] != file ]]; then
  _splicesig "$@"
else
  compdef _splicesig splicesig
fi
