#!/bin/sh
cd "$1"
make
