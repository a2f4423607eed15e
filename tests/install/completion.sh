#!/usr/bin/env bash
# The installed completions offer commands, options, choices and files in both shells.
source tests/install/support.bash

install_to prefix
mkdir sources
touch some.prof

# bash_offers WANTED WORD…: the offers for the last word.
bash_offers() {
  local wanted=$1
  shift
  COMP_WORDS=(spent "$@") COMP_CWORD=$#
  _spent
  [[ ${COMPREPLY[*]} == "$wanted" ]] || fail "bash, spent $*: expected '$wanted', got '${COMPREPLY[*]}'"
}
source prefix/share/bash-completion/completions/spent
bash_offers 'top tree' t
bash_offers 'export explore' exp
bash_offers fetch fe
bash_offers --month statements --mo
bash_offers some.prof jobs --site som
bash_offers some.prof som
bash_offers --inverted tree --inv
bash_offers '' top --inv
bash_offers 'function file' top --by f
bash_offers 'function line file module track' top --by =
bash_offers json --format = j
bash_offers sources top --source so
bash_offers some.prof top --strict som
bash_offers '' top --focus so

# zsh_completes TYPED WANTED: types a line and a tab into a real zsh, whose spent only echoes.
zsh_completes() {
  expect "<$2>" timeout 60 zsh -f -c '
    zmodload zsh/zpty
    zpty shell zsh -f -i
    zpty -w shell "fpath=($PWD/prefix/share/zsh/site-functions \$fpath); autoload compinit; compinit -u -D"
    zpty -w shell "spent() { print -r \"<\$*>\" \$((6 * 7))END }; print \$((6 * 7))READY"
    zpty -r shell line "*42READY*"
    zpty -w shell "spent $1"
    zpty -r shell line "*42END*"
    print -r -- $line' zsh "$1"$'\t'
}
zsh_completes norm normalise
zsh_completes stat statements
zsh_completes som some.prof
zsh_completes 'tree --inv' 'tree --inverted'
zsh_completes 'top --by=mo' 'top --by=module'
zsh_completes 'jobs --adv' 'jobs --advise'
zsh_completes 'diff --strict som' 'diff --strict some.prof'
