/* The log that HEDDLE_LOG=1 turns on. */
#ifndef HEDDLE_BASE_LOG_H
#define HEDDLE_BASE_LOG_H

/* Prints "heddle: MESSAGE" to standard error as one line, if the log is on. */
void heddle_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
