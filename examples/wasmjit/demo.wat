(module
  (func (export "fibonacci") (param $n i32) (result i64)
    (local $current i64) (local $next i64)
    (local.set $next (i64.const 1))
    (if (local.get $n)
      (then
        (loop $step
          (local.get $next)
          (local.set $next (i64.add (local.get $current) (local.get $next)))
          (local.set $current)
          (br_if $step (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))))
    (local.get $current)))
