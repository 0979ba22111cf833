#pragma once

#include "api.h"

typedef enum { QUERY_MATCH, QUERY_DONE, QUERY_TOO_WIDE, QUERY_TOO_DEEP, QUERY_TOO_COSTLY } query_status;

// next_match finds the next match that captures something, and takes the work from budget.
query_status next_match(TSQueryCursor *, TSQueryMatch *, int64_t *budget);
