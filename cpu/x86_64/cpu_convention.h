/* The registers that take a C function's arguments, in the System V convention. */
#pragma once

#define C_INTEGER_REGISTERS 6
#define C_EACH_INTEGER(X) X(0), X(1), X(2), X(3), X(4), X(5)
#define C_FLOAT_REGISTERS 8
#define C_EACH_FLOAT(X) X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7)
