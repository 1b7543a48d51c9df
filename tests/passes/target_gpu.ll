; The module becomes one for a GPU that Heddle knows, or a later one.
; RUN: --passes target_gpu --arch sm_95
; CHECK: target triple = "nvptx64-nvidia-cuda"
; RUN: not --passes target_gpu --arch sm_35 | OLD
; OLD: or a later one, such as sm_90, not 'sm_35'
define void @heddle.root() {
  ret void
}
