#!/bin/sh
./front <"$1" >out.c || exit 1
cc out.c
