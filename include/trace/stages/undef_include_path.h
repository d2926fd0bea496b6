/* SPDX-License-Identifier: GPL-2.0 */
/* Undo include_path.h, for the next event header in the same source file. */
#undef TRACE_INCLUDE
#undef TRACE_SYSTEM_VAR
#undef __TE_HEADER

#ifdef __TE_DEFAULT_PATH
#undef TRACE_INCLUDE_PATH
#undef __TE_DEFAULT_PATH
#endif

#ifdef __TE_DEFAULT_FILE
#undef TRACE_INCLUDE_FILE
#undef __TE_DEFAULT_FILE
#endif
