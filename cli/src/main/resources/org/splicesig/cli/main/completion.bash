# Completion of splicesig for bash, from "splicesig completion bash".

@COMMON@
_splicesig() {
  local IFS=$' \t\n' current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} word
  # Bash makes three words of --mode=merkle.
  if [[ $current == = ]]; then current=; fi
  if [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi
  COMPREPLY=()
  for word in $(_splicesig_candidates "$current" "$option" "${COMP_WORDS[@]:1:COMP_CWORD-1}"); do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}

complete -o default -F _splicesig splicesig
