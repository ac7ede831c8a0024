// Drops a pile of bodies, some of them joined, and prints where they end up.

#include "btBulletDynamicsCommon.h"

#include <stdio.h>

int main() {
  btDefaultCollisionConfiguration Configuration;
  btCollisionDispatcher Dispatcher(&Configuration);
  btDbvtBroadphase Broadphase;
  btSequentialImpulseConstraintSolver Solver;
  auto &World = *new btDiscreteDynamicsWorld(&Dispatcher, &Broadphase, &Solver,
                                             &Configuration);
  World.addRigidBody(new btRigidBody(
      0, nullptr, new btStaticPlaneShape(btVector3(0, 1, 0), 0)));

  const btVector3 Extent(0.5, 0.4, 0.3);
  btCollisionShape *Shapes[] = {new btBoxShape(Extent), new btSphereShape(0.5),
                                new btCapsuleShape(0.3, 0.5),
                                new btCylinderShape(Extent),
                                new btConeShape(0.4, 0.8)};
  constexpr int BodyCount = 20;
  btRigidBody *Bodies[BodyCount];
  for (int I = 0; I < BodyCount; ++I) {
    btVector3 Inertia;
    Shapes[I % 5]->calculateLocalInertia(1, Inertia);
    Bodies[I] = new btRigidBody(1, nullptr, Shapes[I % 5], Inertia);
    Bodies[I]->translate(btVector3(I % 2 * 0.9, 0.6 + I / 4, I / 2 % 2 * 0.8));
    World.addRigidBody(Bodies[I]);
  }
  const btTransform Frame = btTransform::getIdentity();
  World.addConstraint(
      new btPoint2PointConstraint(*Bodies[0], *Bodies[1], Extent, -Extent));
  World.addConstraint(
      new btHingeConstraint(*Bodies[4], *Bodies[5], Frame, Frame));
  World.addConstraint(
      new btConeTwistConstraint(*Bodies[8], *Bodies[9], Frame, Frame));

  for (int Step = 0; Step < 60; ++Step)
    World.stepSimulation(btScalar(1) / 60, 0);
  for (const btRigidBody *Body : Bodies) {
    const btVector3 &Position = Body->getCenterOfMassPosition();
    printf("%a %a %a\n", Position.x(), Position.y(), Position.z());
  }
}
