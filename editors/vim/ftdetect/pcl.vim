autocmd BufNewFile,BufRead *.[pP][cC][lL] set filetype=pcl
