" PCL in Vim and Neovim: comments, and :make, which checks the file and lists its errors.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal commentstring=(*\ %s\ *) comments=s:(*,e:*)
" With :p the name cannot look like an option, and :S quotes it for the shell.
let &l:makeprg = 'pclc -fsyntax-only --color=never %:p:S'
let &l:errorformat = '%f:%l:%c: %trror: %m,%f:%l:%c: %tarning: %m,%f:%l:%c: %tote: %m,pclc: %m,%-G%.%#'
let b:match_words = '\<begin\>:\<end\>'
let b:undo_ftplugin = 'setlocal commentstring< comments< makeprg< errorformat< | unlet! b:match_words'
