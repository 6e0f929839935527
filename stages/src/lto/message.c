/* A linker plugin reports through a printf-like callback. This formats the text and hands it to Rust. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int sluice_plugin_said(int level, const char *text);

int sluice_plugin_message(int level, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) text = NULL;
    va_end(arguments);
    int status = sluice_plugin_said(level, text ? text : format);
    free(text);
    return status;
}
