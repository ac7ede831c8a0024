# Writes the text file INPUT to OUTPUT as a C++ raw string literal.

file(READ ${INPUT} text)
file(WRITE ${OUTPUT} "R\"regbench(${text})regbench\"\n")
