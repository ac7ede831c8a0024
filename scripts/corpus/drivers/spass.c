/* Replaces the parsers of SPASS that need bison. Its input is in DFG syntax. */

#include <stdlib.h>

void tptp_Init(void) {}
void tptp_Free(void) {}
void tptp_OpenFile(void) { abort(); }
void tptp_TPTPParser(void) { abort(); }
void ia_GetNextRequest(void) { abort(); }
