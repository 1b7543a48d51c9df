; Code finds a variable through a record that may change, and directly if the record is a constant.
; RUN: --passes follow_records
; CHECK: [[ADDRESS:%.+]] = load ptr, ptr @common.record
; CHECK: store i32 1, ptr [[ADDRESS]]
; CHECK: store i32 2, ptr @own
@common = weak global i32 0
@common.record = weak global { ptr, i64 } { ptr @common, i64 4 }
@own = global i32 0
@own.record = weak constant { ptr, i64 } { ptr @own, i64 4 }

define void @kernel() {
  store i32 1, ptr @common
  store i32 2, ptr @own
  ret void
}
