/* The functions under test. A row has: a name; the call on the device, in x, y and the integer n; its true
 * value; how far the result may be from that value rounded, in ulps of float and of double; and the range of
 * x and y that gets the most samples. docs/math.md gives the same bounds. */
#ifndef HEDDLE_TESTS_MATH_FUNCTIONS_H
#define HEDDLE_TESTS_MATH_FUNCTIONS_H

#define UNARY(name, ...) ROW(name, F(name)(x), name##l(x), __VA_ARGS__)
#define BINARY(name, ...) ROW(name, F(name)(x, y), name##l(x, y), __VA_ARGS__)
#define EXTRA(name, ...) ROW(name, F(name)(x), true_##name(x), __VA_ARGS__)
#define EXP_RANGE BY_PRECISION(105, 750)

// clang-format off
#define FUNCTIONS \
    UNARY(fabs, 0, 0, -9, 9) \
    ROW(sqrt, F(sqrt)(x), F(sqrt)(x), 0, 0, 0, 9) \
    UNARY(floor, 0, 0, -9, 9) \
    UNARY(ceil, 0, 0, -9, 9) \
    UNARY(trunc, 0, 0, -9, 9) \
    UNARY(round, 0, 0, -9, 9) \
    UNARY(rint, 0, 0, -9, 9) \
    UNARY(nearbyint, 0, 0, -9, 9) \
    UNARY(logb, 0, 0, -9, 9) \
    ROW(ilogb, F(ilogb)(x), true_ilogb(x), 0, 0, -9, 9) \
    BINARY(fmod, 0, 0, -99, 99) \
    BINARY(remainder, 0, 0, -99, 99) \
    ROW(copysign, F(copysign)(x, y), copysignl(x, y), 0, 0, -9, 9) \
    ROW(fmin, F(fmin)(x, y) + 0, fminl(x, y) + 0, 0, 0, -9, 9) \
    ROW(fmax, F(fmax)(x, y) + 0, fmaxl(x, y) + 0, 0, 0, -9, 9) \
    ROW(fdim, F(fdim)(x, y), F(fdim)(x, y), 0, 0, -9, 9) \
    ROW(fma, F(fma)(x, y, -x), F(fma)(x, y, -x), 0, 0, -9, 9) \
    ROW(nextafter, F(nextafter)(x, y), F(nextafter)(x, y), 0, 0, -9, 9) \
    ROW(lround, F(lround)(x), saturate(roundl(x)), 0, 0, -9, 9) \
    ROW(lrint, F(lrint)(x), saturate(rintl(x)), 0, 0, -9, 9) \
    ROW(ldexp, F(ldexp)(x, n), ldexpl(x, n), 0, 0, -2 * EXP_RANGE, 2 * EXP_RANGE) \
    ROW(scalbn, F(scalbn)(x, n), scalbnl(x, n), 0, 0, -99, 99) \
    ROW(frexp, F(frexp)(x, &n), frexpl(x, &n), 0, 0, -9, 9) \
    ROW(frexp_exponent, (F(frexp)(x, &n), n), (frexpl(x, &n), n), 0, 0, -9, 9) \
    ROW(modf, F(modf)(x, &y), F(modf)(x, &y), 0, 0, -9, 9) \
    ROW(modf_whole, (F(modf)(x, &y), y), truncl(x), 0, 0, -9, 9) \
    ROW(remquo, F(remquo)(x, y, &n), remainderl(x, y), 0, 0, -99, 99) \
    ROW(remquo_quotient, (F(remquo)(x, y, &n), n), true_quotient(x, y), 0, 0, -99, 99) \
    UNARY(exp, 1, 1, -EXP_RANGE, EXP_RANGE) \
    UNARY(exp2, 1, 1, -1.5 * EXP_RANGE, 1.5 * EXP_RANGE) \
    UNARY(exp10, 1, 1, -0.5 * EXP_RANGE, 0.5 * EXP_RANGE) \
    UNARY(expm1, 1, 1, -EXP_RANGE, EXP_RANGE) \
    UNARY(log, 1, 1, 0, 4) \
    UNARY(log2, 1, 1, 0, 4) \
    UNARY(log10, 1, 1, 0, 4) \
    UNARY(log1p, 1, 1, -1, 3) \
    UNARY(cbrt, 1, 1, -9, 9) \
    BINARY(pow, 1, 1, -30, 200) \
    BINARY(hypot, 1, 1, -9, 9) \
    UNARY(sin, 1, 1, -99, 99) \
    UNARY(cos, 1, 1, -99, 99) \
    UNARY(tan, 1, 1, -99, 99) \
    ROW(sincos_sine, (F(sincos)(x, &x, &y), x), sinl(x), 1, 1, -2e6, 2e6) \
    ROW(sincos_cosine, (F(sincos)(x, &x, &y), y), cosl(x), 1, 1, -2e6, 2e6) \
    UNARY(asin, 1, 1, -1, 1) \
    UNARY(acos, 1, 1, -1, 1) \
    UNARY(atan, 1, 1, -9, 9) \
    BINARY(atan2, 1, 1, -9, 9) \
    UNARY(sinh, 2, 2, -EXP_RANGE, EXP_RANGE) \
    UNARY(cosh, 1, 1, -EXP_RANGE, EXP_RANGE) \
    UNARY(tanh, 1, 1, -20, 20) \
    UNARY(asinh, 2, 2, -9, 9) \
    UNARY(acosh, 2, 2, 1, 9) \
    UNARY(atanh, 1, 1, -1, 1) \
    UNARY(erf, 1, 1, -6, 6) \
    UNARY(erfc, 2, 3, -6, BY_PRECISION(11, 28)) \
    UNARY(tgamma, 1, 1, -BY_PRECISION(45, 190), BY_PRECISION(36, 175)) \
    UNARY(lgamma, 1, 1, -30, 30) \
    UNARY(j0, 9, 7, 0, 30) \
    ROW(j1, F(j1)(x), true_j1(x), 9, 7, 0, 30) \
    UNARY(y0, 9, 7, 0, 30) \
    UNARY(y1, 9, 7, 0, 30) \
    ROW(jn, F(jn)(n & 7, x), F(jn)(n & 7, x), 0, 0, 0, 30) \
    ROW(yn, F(yn)(n & 7, x), F(yn)(n & 7, x), 0, 0, 0, 30) \
    EXTRA(sinpi, 1, 1, -9, 9) \
    EXTRA(cospi, 1, 1, -9, 9) \
    ROW(sincospi_sine, (F(sincospi)(x, &x, &y), x), true_sinpi(x), 1, 1, -1e7, 1e7) \
    ROW(sincospi_cosine, (F(sincospi)(x, &x, &y), y), true_cospi(x), 1, 1, -1e7, 1e7) \
    ROW(rsqrt, F(rsqrt)(x), 1 / sqrtl(x), 1, 1, 0, 9) \
    ROW(rcbrt, F(rcbrt)(x), 1 / cbrtl(x), 1, 1, -9, 9) \
    ROW(powi, F(powi)(x, n), powl(x, n), 1, 1, -99, 99) \
    ROW(rhypot, F(rhypot)(x, y), 1 / hypotl(x, y), 1, 1, -9, 9) \
    ROW(norm3d, F(norm3d)(x, y, x), hypotl(hypotl(x, y), x), 1, 1, -9, 9) \
    ROW(rnorm3d, F(rnorm3d)(y, y, x), 1 / hypotl(hypotl(x, y), y), 1, 1, -9, 9) \
    ROW(norm4d, F(norm4d)(x, x, 1, y), hypotl(hypotl(x, x), hypotl(1, y)), 1, 1, -9, 9) \
    ROW(rnorm4d, F(rnorm4d)(x, 1, y, y), 1 / hypotl(hypotl(x, 1), hypotl(y, y)), 1, 1, -9, 9) \
    ROW(norm, F(norm)(1 + (n & 1), (real[]){x, y}), hypotl(x, n & 1 ? y : 0), 1, 1, -9, 9) \
    ROW(rnorm, F(rnorm)(1 + (n & 1), (real[]){x, y}), 1 / hypotl(x, n & 1 ? y : 0), 1, 1, -9, 9) \
    EXTRA(erfcx, 1, 4, -28, 40) \
    EXTRA(erfinv, 1, 4, -1, 1) \
    EXTRA(erfcinv, 1, 4, 0, 2) \
    EXTRA(normcdf, 1, 4, -40, 9) \
    EXTRA(normcdfinv, 1, 6, 0, 1) \
    ROW(cyl_bessel_i0, F(cyl_bessel_i0)(x), true_bessel_i(0, x), 1, 1, -EXP_RANGE, EXP_RANGE) \
    ROW(cyl_bessel_i1, F(cyl_bessel_i1)(x), true_bessel_i(1, x), 1, 2, -EXP_RANGE, EXP_RANGE)
// clang-format on

#endif
