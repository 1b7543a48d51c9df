; Each variable gets an aligned offset. Shared variables and string literals take no room.
; RUN: --passes lay_out_variables,detach_variables
; CHECK: @tile =
; CHECK: @literal =
; CHECK: @heddle.variable.0 = {{.*}} i8
; CHECK: @heddle.variable.32 = {{.*}} i32, align 32
@flag = global i8 1
@tile = addrspace(3) global [64 x i32] undef
@literal = private unnamed_addr constant [3 x i8] c"hi\00"
@count = global i32 2, align 32
