;; A little of every section, for the command-line tests to run, truncate and corrupt.
(module
  (import "spectest" "print_i32" (func $print (param i32)))
  (memory (export "memory") 1 2)
  (table 2 funcref)
  (global $calls (mut i32) (i32.const 0))
  (elem (i32.const 0) $count)
  (data (i32.const 8) "data")

  (func (export "reverse") (param i32 i64 f32 f64) (result f64 f32 i64 i32)
    (local.get 3) (local.get 2) (local.get 1) (local.get 0))
  (func (export "show") (param i32) (call $print (local.get 0)))
  (func (export "divide") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))
  (func (export "float") (param i32) (result f32) (f32.reinterpret_i32 (local.get 0)))
  (func (export "peek") (param i32) (result i32) (i32.load (local.get 0)))
  (func (export "dispatch") (param i32) (result i32) (call_indirect (result i32) (local.get 0)))
  (func $recurse (export "recurse") (call $recurse))
  (func $count (export "count") (result i32)
    (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
    (global.get $calls))
  (func (param $at i32) (param $way i32)
    (block $done
      (loop $again
        (i32.store offset=4 (local.get $at)
          (i32.xor (i32.load offset=4 (local.get $at)) (i32.const 77)))
        (if (i32.lt_u (local.get $way) (i32.const 9))
          (then (local.set $at (memory.size)))
          (else (memory.fill (local.get $at) (i32.const 1) (local.get $way))))
        (br_table $again $done $again
          (local.tee $way (i32.shr_u (local.get $way) (i32.const 1))))))))
