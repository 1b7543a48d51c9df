# Each of ROCm's packages has its own numbers, and Heddle's suit any that is asked for.
set(PACKAGE_VERSION 6.4.0)
set(PACKAGE_VERSION_COMPATIBLE TRUE)
