; The optimizer may know the value of a constant, but not of a variable.
; RUN: --passes lay_out_variables,detach_variables
; CHECK: @heddle.variable.0 = external {{.*}}global i32, align
; CHECK: @heddle.variable.4 = available_externally {{.*}}constant i32 3
@count = global i32 2
@limit = constant i32 3
