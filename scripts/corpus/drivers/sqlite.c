/* Runs the SQL on standard input in a database in memory. */

#include "sqlite3.h"

#include <stdio.h>

static int printRow(void *Context, int Count, char **Values, char **Names) {
  for (int I = 0; I < Count; ++I)
    printf("%s%c", Values[I] ? Values[I] : "NULL", I + 1 < Count ? '|' : '\n');
  return 0;
}

int main(void) {
  static char Script[1 << 16];
  sqlite3 *Database;
  char *Message = NULL;
  fread(Script, 1, sizeof Script - 1, stdin);
  sqlite3_open(":memory:", &Database);
  if (sqlite3_exec(Database, Script, printRow, NULL, &Message) != SQLITE_OK) {
    printf("error: %s\n", Message);
    return 1;
  }
  return sqlite3_close(Database);
}
