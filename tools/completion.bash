# Completion for hadal, read from its own help. In zsh, run `bashcompinit` and source this file.
# shellcheck shell=bash

_hadal() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices=$("${COMP_WORDS[0]}" --help | sed -n '/^Subcommands/I,$ s/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^ \{2,10\}\(-., *\)\?\(--[a-z-]\+\).*/\2/p')
  fi
  # With no choices, the shell offers files. zsh has no mapfile, and these words have no spaces.
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _hadal hadal
