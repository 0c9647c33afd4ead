# Prints what may follow a command, its "-" or one of its options. Fails for anything else.
_splicesig_after() {
  case $1 in
@TABLE@
    *) return 1 ;;
  esac
}

# _splicesig_candidates CURRENT OPTION WORD... prints nothing where a file's name may do.
_splicesig_candidates() {
  local current="$1" option="$2" known=splicesig word
  shift 2
  for word in "$@"; do
    case $word in -*) break ;; esac
    _splicesig_after "$known $word" >/dev/null || break
    known="$known $word"
  done
  case $option in -?*) _splicesig_after "$known $option" && return ;; esac
  case $current in
    -*) _splicesig_after "$known -" ;;
    *) _splicesig_after "$known" ;;
  esac
}
