" The colours of PCL.
if exists('b:current_syntax')
  finish
endif

syntax case match
syntax keyword pclStatement begin dispose do else end goto if new return then while
syntax keyword pclKeyword forward function label procedure program result var
syntax keyword pclOperator and div mod not or
syntax keyword pclType array boolean char integer of real
syntax keyword pclConstant false nil true
syntax match pclNumber /\<\d\+\(\.\d\+\([eE][+-]\=\d\+\)\=\)\=/
syntax match pclSpecialChar /\\./ contained
syntax region pclString start=/"/ end=/"\|$/ contains=pclSpecialChar
syntax region pclCharacter start=/'/ end=/'\|$/ contains=pclSpecialChar
syntax region pclComment start=/(\*/ end=/\*)/ contains=@Spell
syntax sync minlines=200

for s:group in split('Statement Keyword Operator Type Constant Number SpecialChar String Character Comment')
  execute 'highlight default link pcl' . s:group s:group
endfor

let b:current_syntax = 'pcl'
