// Each script asks `forgepilot __complete -- WORD…`, so one that was saved stays right after an upgrade. The answer is
// a candidate a line, with its description after a tab, or the one line ":files".

const bash = `_forgepilot() {
  local word description
  COMPREPLY=()
  while IFS=$'\\t' read -r word description; do
    if [[ $word == :files ]]; then
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("$word")
    fi
  done < <(forgepilot __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _forgepilot forgepilot`;

const zsh = `#compdef forgepilot
_forgepilot() {
  local -a found
  found=(\${(f)"$(forgepilot __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $found[1] == :files ]]; then
    _files
  else
    found=("\${(@)found/$'\\t'/:}")
    _describe forgepilot found
  fi
}
if [[ $funcstack[1] == _forgepilot ]]; then
  _forgepilot "$@"
else
  compdef _forgepilot forgepilot
fi`;

const fish = `function __forgepilot_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l found (forgepilot __complete -- $words[2..] "$typed" 2>/dev/null)
    if test "$found[1]" = :files
        __fish_complete_path "$typed"
    else
        string join -- \\n $found
    end
end
complete -c forgepilot -f -a '(__forgepilot_complete)'`;

export const completionScripts = { bash, zsh, fish };
export type Shell = keyof typeof completionScripts;
