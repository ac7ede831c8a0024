; A loop with critical edges into PHIs, and values that live across a call.

declare i32 @step(i32, i32)

define i32 @loop(ptr %p, i32 %n, i32 %seed) {
entry:
  %empty = icmp slt i32 %n, 3
  br i1 %empty, label %exit, label %body

body:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ %seed, %entry ], [ %merged, %latch ]
  %at = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %at
  %scaled = mul i32 %value, 77
  %masked = and i32 %scaled, 1020
  %big = icmp ugt i32 %masked, 300
  br i1 %big, label %call, label %latch

call:
  %shifted = lshr i32 %sum, 5
  %mixed = xor i32 %shifted, 41
  %result = call i32 @step(i32 %mixed, i32 19)
  %far = getelementptr i32, ptr %at, i32 12
  store i32 %result, ptr %far
  br label %latch

latch:
  %part = phi i32 [ %masked, %body ], [ %result, %call ]
  %merged = add i32 %part, %sum
  %next = add i32 %i, 3
  %done = icmp sge i32 %next, %n
  br i1 %done, label %exit, label %body

exit:
  %answer = phi i32 [ 7, %entry ], [ %merged, %latch ]
  ret i32 %answer
}

define i32 @plain(i32 %x) {
  %y = sub i32 100, %x
  ret i32 %y
}
